"""Equations, narration, reports and exported text. It needs no Qt."""

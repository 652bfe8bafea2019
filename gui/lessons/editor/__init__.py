"""The lesson editor. Only `menu` and `my_lessons` are imported before it is first opened."""

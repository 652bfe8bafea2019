"""Playing lessons, and adding a stage to one."""

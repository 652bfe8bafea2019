<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fitboard">
    <comment>Fitboard board</comment>
    <icon name="fitboard"/>
    <glob pattern="*.fitboard"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-msim-case">
    <comment>msim case</comment>
    <icon name="msim"/>
    <glob pattern="*.msim"/>
  </mime-type>
</mime-info>

@echo off
rem Has msim, where it stands, open this user's .msim files.
reg add HKCU\Software\Classes\.msim /ve /d msim.case /f
reg add HKCU\Software\Classes\msim.case /ve /d "msim case" /f
reg add HKCU\Software\Classes\msim.case\DefaultIcon /ve /d "%~dp0msim-window.exe,0" /f
reg add HKCU\Software\Classes\msim.case\shell\open\command /ve /d "\"%~dp0msim-window.exe\" \"%%1\"" /f

@echo off
rem The same as ./demo, for Windows.
setlocal
cd /d "%~dp0"
echo Building Ladle. The first time, Maven downloads what it needs.
call mvnw.cmd -q package -pl assembly -am -Pdemo -Dquick -DskipTests %*

#!/bin/sh
# Runs Chromium with two named pipes in this folder as its files 3 and 4.
PATH=/usr/bin:/bin
cd "${0%/*}" || exit
mkfifo commands replies
exec 4>replies 3<commands </dev/null >/dev/null 2>log
set -- --no-sandbox --password-store=basic "$@"
case " $* " in
*" --remote-debugging-pipe "*) exec chromium "$@" ;;
esac
# With no pipes to end it, it would outlive the stand-in.
chromium "$@" 3<&- &
exec 4>&-
cat <&3
kill $!

#!/bin/sh
# Stands in for adb. It runs each script in a real shell, whose commands answer as Android's do.
#
# The device `old` has Android 5's formats and CRLF, and `new` those of Android 13. `lost` goes away at its third
# reading, `reused` gives the app's id to another process then, and `back` steps its counters back once.
# In each interval, two cores pass 100 jiffies each, and the app takes 50 of them.
if [ "$1" = devices ]; then
    printf 'List of devices attached\nold\tdevice\nnew\tdevice\nlocked\tunauthorized\n\n'
    exit
fi
device=$2 script=$4
printf '%s\n' "$script" >>"$device.scripts"
reading=$(grep -c 'cat /proc/stat' "$device.scripts")
if [ "$device" = lost ] && [ "$reading" -gt 3 ]; then
    echo "adb: device 'lost' not found" >&2
    exit 1
fi
started=777
[ "$device" = reused ] && [ "$reading" -gt 3 ] && started=999
[ "$device" = back ] && [ "$reading" -eq 3 ] && reading=1

ps() {
    if [ "$device" = old ]; then
        echo 'USER     PID   PPID  VSIZE  RSS     WCHAN    PC        NAME'
        [ "$1" = -A ] && return
    else
        echo 'USER           PID  PPID     VSZ    RSS WCHAN            ADDR S NAME'
        [ "$1" = -A ] || return
    fi
    echo 'u0_a71    4310  201   1500000 40000 ffffffff 00000000 S org.example.game:sync'
    echo 'u0_a71    4242  201   1600000 90000 ffffffff 00000000 S org.example.game'
}

dumpsys() {
    case "$device $1" in
    'old window') echo '  mCurrentFocus=Window{2f1c8a7 u0 org.example.game/org.example.game.Main}' ;;
    old*) ;;
    *activity) echo '    topResumedActivity=ActivityRecord{9c1d2e3 u0 org.example.game/.Main} t12}' ;;
    *) echo '  mCurrentFocus=Window{5e0f1b2 u0 NotificationShade}' ;;
    esac
}

stat_line() {
    echo "$1 ($2) S 201 201 0 0 -1 0 0 0 0 0 $(($3 * reading)) $((10 * reading)) 0 0 20 0 2 0 $started 1600000 22500"
}

cat() {
    case $1 in
    /proc/stat)
        echo "cpu  $((80 * reading)) 0 $((20 * reading)) $((100 * reading)) 0 0 0 0 0 0"
        for core in 0 1; do
            echo "cpu$core $((40 * reading)) 0 $((10 * reading)) $((50 * reading)) 0 0 0 0 0 0"
        done
        # This core is online at every other reading, so it is never there for a whole interval.
        [ $((reading % 2)) -eq 0 ] && echo "cpu2 $((90 * reading)) 0 0 0 0 0 0 0 0 0"
        ;;
    /proc/4242/stat) stat_line 4242 'a) (b, "c' 40 ;;
    /proc/4242/task/*) stat_line 4242 main 20 && stat_line 4250 '=Render <1>' 10 ;;
    /proc/4242/status) printf 'VmRSS:\t   90000 kB\n' ;;
    /sys/*) printf '1000000\n2000000\n' ;;
    esac
}

if [ "$device" = old ]; then eval "$script" | sed 's/$/\r/'; else eval "$script"; fi

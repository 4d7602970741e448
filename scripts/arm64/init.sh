#!/usr/bin/busybox sh
# The emulated machine's first process. It records as a plain user, and prints each profile in base64.
/usr/bin/busybox --install -s /usr/bin
set -o pipefail
export HOME=/tmp PATH=/usr/bin:/usr/lib/jvm/java-21-openjdk-arm64/bin
mkdir -p /proc /sys /dev /tmp
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
chmod 1777 /tmp
# Makes the kernel say where a program crashed.
echo 1 >/proc/sys/debug/exception-trace
echo 'user:x:1000:1000::/tmp:/bin/sh' >/etc/passwd
echo 'user:x:1000:' >/etc/group

record() {
  echo "== $1"
  /usr/bin/setpriv --reuid 1000 --regid 1000 --clear-groups \
    sh -c "cd /tmp && node /opt/node_modules/hotasm/dist/cli.js record --frequency 49 --save $1.hotasm -- $2" 2>&1 |
    cat &&
    echo "@profile $1 $(base64 -w 0 /tmp/$1.hotasm)" || dmesg | tail -n 30
}

record_each() {
  record "c-$1" '/opt/split 20000'
  record "node-$1" 'node /opt/split.mjs 20000'
  record "java-$1" 'java -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,Split::light \
    -XX:CompileCommand=dontinline,Split::heavy -cp /opt Split 80000'
}

# At Debian's own setting the kernel refuses perf events, and hotasm must turn to ptrace by itself.
echo 3 >/proc/sys/kernel/perf_event_paranoid
record_each ptrace
echo 2 >/proc/sys/kernel/perf_event_paranoid
record_each perf
poweroff -f

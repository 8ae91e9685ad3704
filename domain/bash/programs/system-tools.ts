import type { Table } from "../program.ts";
import { hasOption, notReadOnly } from "../usage.ts";

/** Programs that describe the machine. */
export const systemTools: Table = {
  "uname nproc whoami id groups logname who w users last tty uptime free vmstat iostat hostid": "reads",
  "which whereis whatis apropos printenv locale getconf getent clear sleep ps pgrep pidof pstree netstat": "reads",
  "lscpu lsblk lsmem lsusb lsmod lsb_release findmnt sw_vers vm_stat system_profiler uuidgen": "reads",
  "lsns lslocks ipcs pwdx": "reads",
  // On macOS it runs its operands as a command.
  arch: { maxOperands: 0 },
  // Looking a device up online leaves a cache in the home folder.
  lspci: { blocked: "-q -Q" },
  dmesg: { flags: "-H -k -r -t -T -x --human --ctime", valued: "-l --level --since --until", maxOperands: 0 },
  "date gdate": {
    flags: "-u -R -j -n --utc --universal --rfc-email --rfc-3339 --iso-8601 --debug",
    valued: "-d -r -f -v --date --reference --file",
    attached: "-I",
    optionsFirstOnMac: true,
    // An operand that is not a format sets the clock, unless macOS is told not to or it cannot be a time.
    check: (parsed, { name }) => {
      const time = parsed.operands.find((operand) => !operand.startsWith("+"));
      return time === undefined || /^-\D/.test(time) || hasOption(parsed, "-j") ? undefined : notReadOnly(name, time);
    },
  },
  hostname: {
    flags: "-a -A -d -f -i -I -s --fqdn --long --short --domain --ip-address --all-ip-addresses",
    maxOperands: 0,
  },
  mount: { flags: "-l", valued: "-t", maxOperands: 0 },
  lsof: { blocked: "-D", attached: "-i -s -c -u" },
  ss: { blocked: "-K -D --kill --diag" },
  top: { flags: "-b -c -H", valued: "-n -l -o -p -u -d", needs: "-b -l" },
  sysctl: {
    flags: "-a -n -h -N --all",
    check: ({ operands }) =>
      operands.every((key) => /^[\w.]+$/.test(key)) ? undefined : notReadOnly("sysctl", ...operands),
  },
  man: { flags: "-k -f -w -a --where --path" },
  tput: { subcommands: { "cols lines colors bold sgr0 setaf": "reads" } },
  ifconfig: { flags: "-a", maxOperands: 1 },
  ip: {
    unbundled: true,
    flags: "-4 -6 -br -brief -o -j -s",
    subcommands: { "a addr address r route link": { subcommands: { "show list": "reads" } } },
  },
  crontab: { flags: "-l", needs: "-l", maxOperands: 0 },
  defaults: { subcommands: { "read read-type domains": "reads" } },
  "xcode-select": { flags: "-p --print-path" },
  systemctl: {
    flags: "--user --no-pager",
    subcommands: {
      "status show cat is-active is-enabled is-failed list-units list-unit-files list-timers": {
        blocked: "-H --host",
      },
    },
  },
  journalctl: {
    flags: "-b -e -k -r -x -q --no-pager --user",
    valued: "-u -n -p -o -g -t --unit --lines --since --until --priority --output --grep",
  },
  openssl: {
    subcommands: {
      version: "reads",
      "x509 dgst md5 sha1 sha256": {
        unbundled: true,
        flags: "-noout -text -dates -enddate -subject -issuer -fingerprint -sha1 -sha256 -md5 -hex",
        valued: "-in",
      },
    },
  },
};

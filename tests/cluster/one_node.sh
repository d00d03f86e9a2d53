# shellcheck shell=bash
# A one-node Slurm that keeps everything, its munge key and socket too, in the test's folder.
# Sourced after checks.sh, as root, in new network and UTS namespaces.

cluster=${scratch:?}/cluster
daemons=()
export SLURM_CONF=$cluster/slurm.conf PATH=$PATH:/usr/sbin:/sbin

# eventually COMMAND...: tries for a minute.
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

write_configuration() {
  cat >"$SLURM_CONF" <<TEXT
ClusterName=meshkiln
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$cluster/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
TEXT
  # Left to choose, slurmd would ask the host's systemd for a cgroup. Nothing above uses one.
  echo CgroupPlugin=cgroup/v1 >"$cluster/cgroup.conf"
}

start_daemon() {
  "$@" >"$cluster/$1.log" 2>&1 </dev/null &
  daemons=("$!" "${daemons[@]}")
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(timeout 5 squeue --noheader 2>/dev/null) ]]; }

stop_cluster() {
  local status=$? daemon
  set +e
  ((status == 0)) || tail -n 20 "$cluster"/*.log "$scratch"/work/*.log >&2
  timeout 5 scancel --partition=main 2>/dev/null && eventually queue_is_empty
  for daemon in "${daemons[@]}"; do
    kill "$daemon" 2>/dev/null
    wait "$daemon"
  done
  rm -rf "$scratch"
  exit "$status"
}

start_cluster() {
  hostname localhost
  ip link set lo up
  # Slurm resolves with AI_ADDRCONFIG, under which 127.0.0.1 alone does not count as having IPv4.
  ip address add 127.0.0.2/8 dev lo

  # munged wants every folder above its socket open to all.
  chmod 755 "$scratch"
  mkdir -m 755 "$cluster" "$cluster/state" "$cluster/spool"
  write_configuration
  mungekey --create --keyfile="$cluster/munge.key"

  trap stop_cluster EXIT
  start_daemon munged --foreground --key-file="$cluster/munge.key" --socket="$cluster/munge.socket" \
    --pid-file="$cluster/munged.pid" --seed-file="$cluster/munged.seed"
  check "munged starts" eventually test -S "$cluster/munge.socket"
  start_daemon slurmctld -D
  start_daemon slurmd -D -N localhost
  check "the node comes up" eventually node_is_idle
}

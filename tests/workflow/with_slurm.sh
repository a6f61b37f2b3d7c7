#!/bin/sh
# Usage: with_slurm.sh COMMAND...
# Runs a command beside a private one-node Slurm on loopback. Needs root, and Debian's slurm-wlm and munge.
# It keeps no accounts, so give Snakemake `--slurm-status-command squeue`.
set -eu
state=$(mktemp -d)
chmod 755 "$state"
node=$(hostname -s)
export SLURM_CONF="$state/slurm.conf"

cat > "$SLURM_CONF" <<END
ClusterName=protgo
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=43200
GresTypes=gpu
NodeName=$node NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000 Gres=gpu:1
PartitionName=main Nodes=ALL Default=YES
END
# A device that is no GPU: Slurm schedules the requests, and the jobs then compute on the CPU.
echo "Name=gpu File=/dev/zero" > "$state/gres.conf"
# Snakemake's plugin clears the SLURM_ variables inside a job, and srun would then look for another cluster.
printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v srun)" > "$state/srun"
chmod +x "$state/srun"
export PATH="$state:$PATH"

trap 'scancel --me; kill $(cat "$state"/*.pid); sleep 1; rm -rf "$state"' EXIT
mungekey --create --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munged.pid" --log-file "$state/munged.log" --seed-file "$state/munged.seed"
slurmctld
slurmd
timeout 30 sh -c 'until sinfo --noheader --format %T | grep -qx idle; do sleep 0.5; done' ||
    { cat "$state"/*.log; exit 1; }
"$@"

# Every GPU holds the whole model. Set the count with --num_processes.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 6
machine_rank: 0
main_process_ip: 127.0.0.1
main_process_port: 29500
rdzv_backend: static
same_network: true
# polish train chooses the precision.
mixed_precision: "no"
use_cpu: false

# DeepSpeed on six GPUs, as in the paper. Launch from the repository's root.
compute_environment: LOCAL_MACHINE
distributed_type: DEEPSPEED
deepspeed_config:
  deepspeed_config_file: models/accelerate/zero2.json
  deepspeed_multinode_launcher: standard
  zero3_init_flag: false
num_machines: 1
num_processes: 6
machine_rank: 0
main_process_ip: 127.0.0.1
main_process_port: 29500
rdzv_backend: static
same_network: true
use_cpu: false

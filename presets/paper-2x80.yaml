# The paper preset on two GPUs of 80 GB, which hold the 70B models only in 8 bits.
extends: paper
models:
  Qwen/Qwen2.5-72B-Instruct: &halved {gpus: 2, quantization: fp8_per_tensor}
  meta-llama/Llama-3.3-70B-Instruct: *halved

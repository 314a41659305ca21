@group(0) @binding(0) var<storage, read> inp: array<u32>;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;

var<workgroup> total: atomic<u32>;
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) li: u32) {
  if li == 0u { atomicStore(&total, 0u); }
  workgroupBarrier();
  atomicAdd(&total, inp[li]);
  if workgroupUniformLoad(&total) == 0u { return; }
  outp[li] = workgroupUniformLoad(&total) + li;
}

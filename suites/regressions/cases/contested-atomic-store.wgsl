@group(0) @binding(0) var<storage, read> inp: array<u32>;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;

var<workgroup> winner: atomic<u32>;
@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) li: u32) {
  atomicStore(&winner, inp[0] * (li + 1u));
  workgroupBarrier();
  if li == 0u {
    let won = atomicLoad(&winner);
    outp[0] = won % inp[0];
    outp[1] = u32(won / inp[0] - 1u < 128u);
  }
}

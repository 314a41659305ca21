@group(0) @binding(0) var<storage, read> inp: array<u32>;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;

@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
  if id.x >= arrayLength(&inp) { return; }
  let top = (inp[id.x] >> 24u) & 0xffu;
  let nibble = top & 0xfu;
  let slot = select(select(0u, 1u, nibble == 0u), 2u, nibble == 8u);
  outp[3u * id.x + slot] = id.x;
}

@group(0) @binding(0) var<storage, read> inp: array<u32>;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;

@compute @workgroup_size(1)
fn main() {
  var flags = vec3(true);
  flags[inp[0]] = inp[1] == 0u;
  outp[0] = u32(flags.x);
  outp[1] = u32(flags.y);
  outp[2] = u32(flags.z);
}

@group(0) @binding(0) var<storage, read> inp: array<u32>;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let x = inp[0];
  outp[0] = ((x * x) >> 16u) % 3u;
  let y = inp[1];
  outp[1] = ((y * y) >> 16u) / 3u;
  let v = vec4(inp[2], inp[3], inp[4], inp[5]);
  let rest = ((v * v) >> vec4(16u)) % 3u;
  for (var i = 0u; i < 4u; i++) { outp[2u + i] = rest[i]; }
}

requires uniform_buffer_standard_layout;

@group(0) @binding(0) var<uniform> inp: array<vec2<u32>, 4>;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;

@compute @workgroup_size(1)
fn main() {
  for (var i = 0; i < 4; i++) { outp[i] = inp[i].y; }
}

@group(0) @binding(0) var<uniform> inp: i32;
@group(0) @binding(1) var<storage, read_write> outp: array<i32>;

fn advance(at: u32) {
  switch outp[at] {
    case 0: {}
    case 2: { return; }
    case 4: {}
    default: { outp[at] /= inp; }
  }
  switch outp[at] {
    case 0: { outp[at] = 10; }
    case 1: {}
    case 4: {}
    default: { outp[at] += 10; }
  }
}

@compute @workgroup_size(5)
fn main(@builtin(local_invocation_index) li: u32) {
  advance(li);
  advance(li);
}

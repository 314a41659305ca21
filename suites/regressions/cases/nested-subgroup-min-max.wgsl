enable subgroups;

@group(0) @binding(0) var<storage, read> inp: array<u32>;
@group(0) @binding(1) var<storage, read_write> outp: array<u32>;

@compute @workgroup_size(1)
fn main() {
  outp[0] = u32(subgroupMin(subgroupMax(i32(inp[0]))));
  outp[1] = subgroupMax(subgroupMin(inp[1]));
  outp[2] = subgroupMin(subgroupMin(inp[2]));
}

/** The OpenCL extensions that each WebGPU feature needs. */
export const OPENCL_FEATURES: Readonly<Record<string, readonly string[]>> = {
  'shader-f16': ['cl_khr_fp16'],
  subgroups: [
    'cl_khr_subgroups',
    'cl_khr_subgroup_ballot',
    'cl_khr_subgroup_shuffle',
    'cl_khr_subgroup_shuffle_relative',
    'cl_khr_subgroup_non_uniform_vote',
    'cl_khr_subgroup_non_uniform_arithmetic',
  ],
};

#version 450
// A buffer with gaps in its layout, an array whose length is specialised, atomics and bit operations.
layout(local_size_x = 2) in;
layout(constant_id = 0) const int TAPS = 2;
layout(std430, binding = 0) buffer Data { uvec3 head; uint total; int values[]; };
layout(std140, binding = 1) uniform Scales { int scales[2]; };
int calls = 5;

int mixed(int value) {
    int window[TAPS * 2];
    for (int tap = 0; tap < TAPS * 2; ++tap) window[tap] = value * tap;
    calls++;
    if (any(lessThan(ivec2(value, 0).yx, ivec2(0, -50)))) return bitfieldExtract(value, 1, 4);
    return clamp(window[3], -20, 20) + findMSB(value) + bitCount(value) + abs(value) % 7;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= values.length()) return;
    values[id] = mixed(values[id]) * scales[id & 1u] + calls;
    atomicAdd(total, head.z + gl_WorkGroupID.x);
}

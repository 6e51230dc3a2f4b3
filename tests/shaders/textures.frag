#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_16bit_storage : require
// Handles, derivatives, discards, narrow storage, specialisation constants and precise arithmetic.
layout(constant_id = 0) const int TAPS = 3;
layout(binding = 0) uniform texture2D layers[];
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) buffer Stats { float16_t weight; coherent uint hits; mat2 turns[2]; } stats;
layout(location = 0) in vec2 place;
layout(location = 1) flat in int layer;
layout(location = 0) out mediump vec4 colour;

vec2 wrapped(vec2 at) {
    for (int axis = 0; axis < 2; ++axis) {
        if (at[axis] > 1.0) return fract(at);
    }
    return at;
}

bool covered(float alpha) {
    if (alpha < 0.1) discard;
    return alpha > 0.9;
}

void main() {
    float weights[TAPS + 1];
    mat2 turn = stats.turns[1];
    turn[0].y = 2.0;
    precise float bias = place.x * 1.0 + 0.5 * 4.0;
    mediump vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap += covered(sum.a) ? 2 : 1) {
        weights[tap] = dFdx(place.x) + bias;
        sum += texture(sampler2D(layers[nonuniformEXT(layer)], filtering), wrapped(turn * place)) * weights[0];
        atomicAdd(stats.hits, stats.hits);
    }
    stats.weight = float16_t(1.0);
    colour = sum * dFdx(place.x);
}

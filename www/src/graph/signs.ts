/** As the picture has them before its lines. */
export const signs = { added: "+", removed: "−", changed: "~", moved: "»", same: "" };

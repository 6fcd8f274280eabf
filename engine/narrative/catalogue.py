"""The models that a user can ask for by name."""

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

MODELS = {
    "default": "Summer with story structure, trained on films, soaps and crime episodes",
    "textrank": "The scenes most like the others; needs no training",
    "longest": "The longest scenes; works in any language",
}

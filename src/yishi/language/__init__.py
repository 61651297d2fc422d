"""The council language: text in, a fixed plan out. Pure."""

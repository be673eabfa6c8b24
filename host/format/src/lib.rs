//! Turns the arguments of wavelibc calls into text.

//! Checks and interns wavelibc's formats at compile time.

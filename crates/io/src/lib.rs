//! Reads files of bodies and trajectories for jostle

//! Has `cargo test` run the code of the README and the guides.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("particles.md")]
struct Particles;

#[cfg(doctest)]
#[doc = include_str!("space.md")]
struct Space;

#[cfg(doctest)]
#[doc = include_str!("worlds.md")]
struct Worlds;

#[cfg(doctest)]
#[doc = include_str!("servers.md")]
struct Servers;

#[cfg(doctest)]
#[doc = include_str!("files.md")]
struct Files;

//! Each test starts itself again under `mpiexec`, on several numbers of ranks.

mod errors;
mod launch;
mod load;
mod pairs;
mod replica;
mod values;

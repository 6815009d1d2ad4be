//! Runs a test on ranks.

use std::process::{self, Command};
use std::{env, panic, thread};

use jostle_mpi::mpi::datatype::PartitionMut;
use jostle_mpi::mpi::request::{self, Request, Scope};
use jostle_mpi::mpi::topology::SimpleCommunicator;
use jostle_mpi::mpi::traits::{Communicator, CommunicatorCollectives};
use jostle_mpi::mpi::{self, Threading};

pub type World = SimpleCommunicator;

pub const RANKS: [usize; 5] = [1, 2, 3, 4, 8];
const IS_RANK: &str = "JOSTLE_TEST_IS_RANK";
const PASSED: &str = "this rank has passed";

pub fn on_ranks(test: impl FnOnce(&World)) {
    on(&RANKS, test);
}

pub fn on(counts: &[usize], test: impl FnOnce(&World)) {
    if is_rank() {
        // Or the other ranks would wait for this one.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            report(info);
            process::exit(1);
        }));
        return as_rank(test);
    }
    for &ranks in counts {
        let output = launch(ranks);
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "on {ranks} ranks:\n{text}");
        assert_eq!(text.matches(PASSED).count(), ranks, "{text}");
    }
}

pub fn is_rank() -> bool {
    env::var_os(IS_RANK).is_some()
}

pub fn as_rank(test: impl FnOnce(&World)) {
    let (universe, _) = mpi::initialize_with_threading(Threading::Funneled).unwrap();
    test(&universe.world());
    println!("{PASSED}");
}

/// Runs the test of this thread.
pub fn launch(ranks: usize) -> process::Output {
    let test = thread::current().name().unwrap().to_owned();
    let mut command = mpiexec(ranks);
    command.arg(env::current_exe().unwrap());
    command.args(["--exact", &test, "--nocapture"]);
    command
        .env(IS_RANK, "1")
        .output()
        .expect("mpiexec is installed")
}

pub fn mpiexec(ranks: usize) -> Command {
    let mut command = Command::new("mpiexec");
    command.args(["-n", &ranks.to_string()]);
    // A deadlock fails the test.
    command.env("MPIEXEC_TIMEOUT", "240");
    // Open MPI 4 and 5 otherwise refuse more ranks than cores.
    command.env("OMPI_MCA_rmaps_base_oversubscribe", "1");
    command.env("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
    command
}

/// The words of all ranks, end to end.
pub fn gather(world: &World, words: &[u64]) -> Vec<u64> {
    let count = words.len() as i32;
    let mut counts = vec![0; world.size() as usize];
    request::scope(|scope| wait(world.immediate_all_gather_into(scope, &count, &mut counts[..])));
    let starts: Vec<i32> = (0..counts.len())
        .map(|rank| counts[..rank].iter().sum())
        .collect();
    let mut all = vec![0; counts.iter().sum::<i32>() as usize];
    let mut room = PartitionMut::new(&mut all[..], counts, starts);
    request::scope(|scope| wait(world.immediate_all_gather_varcount_into(scope, words, &mut room)));
    all
}

fn wait<'a, D: ?Sized>(request: Request<'a, D, impl Scope<'a>>) {
    let mut outcome = request.test();
    while let Err(request) = outcome {
        thread::yield_now();
        outcome = request.test();
    }
}

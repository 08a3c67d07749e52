//! Fuzzes the reader of saved games. Each forgery has a right checksum, so that it gets as far as it can.
//!
//! `ORRERY_FUZZ=FIRST..LAST` runs other rounds, or more of them.

use orrery_api::host::Host;
use orrery_api::{Execution, Game, Opening, Options, save_file};
use orrery_sim::{Input, Random, SkinPose};

use crate::support::{open, vault};

fn forge(state: &[u8], random: &mut Random) -> Vec<u8> {
    let mut state = state.to_vec();
    for _ in 0..random.integer(1, 3) {
        let [at, other] = [(); 2].map(|()| random.integer(0, state.len() as i64 - 9) as usize);
        match random.integer(0, 6) {
            0 => state[at] = random.integer(0, 255) as u8,
            1 => state[at] ^= 1 << random.integer(0, 7),
            2 => state[at] = state[at].wrapping_add(1),
            3 => state[at] = state[at].wrapping_sub(1),
            4 => state[at] = random.integer(0, 24) as u8,
            5 => state[at..at + 4].copy_from_slice(&[f32::NAN, f32::INFINITY, 1e30, -1.0][other % 4].to_le_bytes()),
            _ => state.copy_within(other..other + 1 + other % 8, at),
        }
    }
    state
}

/// Reads the world as the renderer does.
fn look_at(game: &Game) {
    let world = game.world();
    let (drawn, mut weights) = (world.drawn(0.5), Vec::new());
    drawn.lights(|_, _| {});
    drawn.shapes(|object, shape, _, _| {
        world.materials.get(shape.material);
        drawn.deformation(object, &mut weights).inspect(|skin| drawn.pose_skin(skin, &mut SkinPose::default()));
    });
    for batch in &world.effects.particle_batches {
        batch.particles(batch.at, drawn.time()).for_each(|particle| _ = batch.emitter.look.at(particle.age));
    }
    world.shown_cameras().into_iter().for_each(|camera| _ = drawn.transform(camera));
    game.hash();
}

#[test]
fn a_forged_save_is_refused_or_plays_and_never_crashes() {
    let rounds = std::env::var("ORRERY_FUZZ").unwrap_or("0..400".into());
    let (first, last) =
        rounds.split_once("..").map(|(first, last)| (first.parse().unwrap(), last.parse().unwrap())).unwrap();
    let (content, mut refused) = (open(&vault()), 0);
    let start = |execution| {
        Game::start(&content, Options { execution, ..Options::new(Host::native()) }, &Opening::default()).unwrap()
    };
    let games = [start(Execution::Interpreted), start(Execution::Native)];
    (0..130).for_each(|_| games[0].tick(Input::default()));
    let good = games[0].to_saved_game(None).unwrap();
    let (header, state) = save_file::unpack("good", &good).unwrap();
    (0..20).for_each(|_| games[0].tick(Input::default()));
    let expected = games[0].hash();

    // The second of these is refused, after the first has come to a state that no file may have.
    for round in [20221, 20223].into_iter().chain(first..last) {
        println!("round {round}");
        let (game, forged) = (&games[round as usize % 2], forge(&state, &mut Random::new(round, "forgery")));
        let before = game.hash();
        match game.load_saved_game("forged", &save_file::pack(header.clone(), &forged).unwrap()) {
            Err(error) => {
                assert!(error.message.starts_with("the saved game `forged`") && game.hash() == before, "{error}");
                refused += 1;
            }
            Ok(()) => (0..8).for_each(|_| {
                look_at(game);
                game.tick(Input::default());
            }),
        }
    }
    assert!((2..=last - first).contains(&refused), "{refused} were refused");

    // No forgery has spoilt the game for a good save.
    games[1].load_saved_game("good", &good).unwrap();
    (0..20).for_each(|_| games[1].tick(Input::default()));
    assert_eq!(games[1].hash(), expected);
}

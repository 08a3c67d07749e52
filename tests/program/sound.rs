//! The samples that the mixer makes, through `--audio`.

use crate::support::Folder;

const RATE: usize = 48_000;

/// A second of 480 Hz at half of full scale, in one channel.
fn tone() -> Vec<u8> {
    let samples = (0..RATE).map(|at| ((at as f64 / 100.0 * std::f64::consts::TAU).sin() * 16_384.0) as i16);
    let (size, rate) = (2 * RATE as u32, RATE as u32);
    let format = [16, 1 | 1 << 16, rate, 2 * rate, 2 | 16 << 16].map(u32::to_le_bytes).concat();
    let head = [b"RIFF", &(36 + size).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &size.to_le_bytes()].concat();
    head.into_iter().chain(samples.flat_map(i16::to_le_bytes)).collect()
}

/// Two seconds, left and right, of a game whose one object runs `code` as it starts.
fn heard(code: &str) -> [Vec<f64>; 2] {
    let folder = Folder::with_script(&format!(
        "return {{ onInit = function(self) scene.spawn {{ camera = {{}} }} {code} end }}"
    ));
    folder.write("assets/tone.wav", tone());
    folder.write("assets/short.ogg", include_bytes!("tone.ogg"));
    folder.orrery("run game --headless --ticks 120 --audio game/out.wav").succeeds();
    let bytes = std::fs::read(folder.path("out.wav")).unwrap();
    let samples = bytes[44..].as_chunks().0.iter().map(|&sample| f64::from(i16::from_le_bytes(sample)) / 32_768.0);
    [0, 1].map(|side| samples.clone().skip(side).step_by(2).collect())
}

/// The peak and the frequency of a quarter of a second, from so many quarters in.
fn measure(side: &[f64], quarter: usize) -> (f64, usize) {
    let samples = &side[quarter * RATE / 4..][..RATE / 4 + 1];
    (
        samples.iter().copied().fold(0.0, f64::max),
        4 * samples.windows(2).filter(|it| it[0] <= 0.0 && it[1] > 0.0).count(),
    )
}

#[test]
fn a_sound_plays_once_at_its_pitch_and_volume() {
    let [left, right] = heard("sound.play('tone')");
    let ((peak, frequency), after) = (measure(&left, 1), measure(&left, 5));
    assert!(
        (peak - 0.5).abs() < 0.01 && frequency == 480 && after.0 == 0.0 && left == right,
        "{peak} {frequency} {after:?}"
    );
    let (peak, frequency) = measure(&heard("sound.play('tone', { volume = 0.5, pitch = 2 })")[0], 1);
    assert!((peak - 0.25).abs() < 0.01 && frequency == 960, "{peak} {frequency}");
}

#[test]
fn music_loops_and_follows_the_player_s_volume() {
    let (peak, frequency) =
        measure(&heard("sound.playMusic('tone', { fade = 0 }) settings.set('musicVolume', 0.2)")[0], 6);
    assert!((peak - 0.1).abs() < 0.01 && frequency == 480, "{peak} {frequency}");
}

#[test]
fn a_sound_on_the_right_is_louder_there_and_fades_with_distance() {
    let peaks = |x: u32| {
        heard(&format!("sound.play('tone', {{ at = vector.create({x}, 0, 0) }})")).map(|side| measure(&side, 1).0)
    };
    let ([left, right], [_, far]) = (peaks(5), peaks(60));
    assert!(right > 2.0 * left && far < right / 2.0 && far > 0.0, "{left} {right} {far}");
}

/// `tone.ogg` is 4,800 samples of the same tone, which the encoder has padded to whole blocks.
#[test]
fn an_ogg_loops_without_its_padding() {
    let [left, _] = heard("sound.playMusic('short', { fade = 0 }) settings.set('musicVolume', 1)");
    let loudest_step = left[RATE / 2..].windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
    let drift = (RATE..RATE + 4800).map(|at| (left[at] - left[at + 4800]).abs()).fold(0.0, f64::max);
    assert!(loudest_step < 0.1 && drift < 1e-3 && measure(&left, 6).0 > 0.4, "{loudest_step} {drift}");
}

//! What `carom inspect` says when it cannot open. `.ci/window` tests the window itself.

use super::Folder;

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_points_to_run_and_render() {
    for arguments in ["", "inspect jump"] {
        let folder = Folder::new();
        let output = folder.command(arguments).env_clear().output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{message}");
        let points = ["no display", "carom run", "carom render"];
        assert!(points.iter().all(|point| message.contains(point)), "{message}");
    }
}

#[test]
fn bad_input_is_refused_before_any_window_opens() {
    let folder = Folder::new();
    folder.refuses("inspect braek", "did you mean `break`");
    folder.refuses("inspect missing.carom", "missing.carom");
    folder.refuses("inspect --size 10x10", "from 390x390");
}

//! Whole sessions of editing, with the real program in a terminal.

use std::fs;

use crate::folder::Folder;
use crate::pty::Pty;
use crate::support::{diagnostics, pod};

const SAVE: &str = "\x13";
const ESC: &str = "\x1b";

fn sound_pod() -> String {
    pod("containers:\n- {name: a, image: b}")
}

#[test]
fn a_broken_file_ends_saved_and_clean() {
    let broken = include_str!("../../assets/broken.yaml");
    let folder = Folder::with(&[("shop.yaml", broken)]);
    let mut pty = Pty::run(&folder, "exec kubescry --kube-version 1.34 shop.yaml");
    pty.wait_for("remove the quotes").send(&"f]".repeat(6)).wait_for("`HTTP` is not allowed");
    pty.send("i\x0bT").wait_for("▶TCP").send("\t").send(ESC).wait_for("] [ problems");
    pty.send("]f]f").wait_for("no problems").send(SAVE).wait_for("saved `shop.yaml`").send("q");
    assert_eq!(pty.exit_code(), 0);
    let saved = folder.read("shop.yaml");
    assert_eq!(diagnostics("1.34", &saved), vec![]);
    assert_eq!(saved.lines().zip(broken.lines()).take(50).filter(|(new, old)| new != old).count(), 7);
}

#[test]
fn nothing_becomes_a_deployment_with_a_probe_and_a_service() {
    let folder = Folder::with(&[]);
    let mut pty = Pty::run(&folder, "exec kubescry --kube-version 1.34");
    pty.wait_for("Deployment").send("deploy\rn").wait_for("no problems");
    pty.send("/readinessProbe").wait_for("containers.readinessProbe").send("\r").wait_for("not set");
    pty.send("a").wait_for("added `readinessProbe`").send("i/ready").send("\x1b[B\x1b[B\x05\r\x7f");
    pty.send("resou\rlim\rmem\r128Mi").wait_for("128Mi").send(ESC).wait_for("i edit");
    pty.send("nsvc\r").wait_for("kind: Service").send(SAVE).wait_for("web.yaml").send("\r");
    pty.wait_for("saved `web.yaml`").send("q");
    assert_eq!(pty.exit_code(), 0);
    let saved = folder.read("web.yaml");
    assert!(saved.contains("readinessProbe:\n            httpGet:\n              path: /ready\n"), "{saved}");
    assert!(
        saved.contains("\n          resources:\n            limits:\n              memory: 128Mi\n"),
        "{saved}"
    );
    assert!(saved.contains("kind: Deployment") && saved.contains("---\napiVersion: v1\nkind: Service"));
    assert_eq!(diagnostics("1.34", &saved), vec![]);
}

#[test]
fn the_users_editor_gets_the_line_and_its_work_is_loaded() {
    let folder = Folder::with(&[("-a b.yaml", &sound_pod().replace("kind: Pod", "kind: pod"))]);
    fs::write(
        folder.path().join("my editor"),
        "echo \"$1\" > line; sed s/pod/Pod/ \"$2\" > new; mv new \"$2\"",
    )
    .unwrap();
    let mut pty = Pty::run(&folder, "EDITOR=false VISUAL='sh \"my editor\"' exec kubescry -- '-a b.yaml'");
    pty.wait_for("unknown kind").send("e").wait_for("no problems");
    assert_eq!(folder.read("line"), "+2\n");
}

#[test]
fn a_change_on_disk_is_loaded_unless_it_would_drop_edits() {
    let folder = Folder::with(&[("pod.yaml", &sound_pod())]);
    let replace = |text: String| {
        fs::write(folder.path().join("new"), text).unwrap();
        fs::rename(folder.path().join("new"), folder.path().join("pod.yaml")).unwrap();
    };
    let mut pty = Pty::run(&folder, "exec kubescry pod.yaml");
    pty.wait_for("no problems");
    replace(sound_pod() + "  hostPID: maybe\n");
    pty.wait_for("^^^^^").send("i# mine\r").send(ESC).wait_for("i edit");
    replace(sound_pod());
    pty.wait_for("Changed on disk").send("y").wait_for("no problems").send("u").wait_for("# mine");
}

#[test]
fn piped_text_is_saved_under_a_name_and_edits_outlive_a_signal() {
    let folder = Folder::with(&[("in.yaml", &sound_pod())]);
    let mut pty = Pty::run(&folder, "exec kubescry - < in.yaml");
    pty.wait_for("no problems")
        .send(SAVE)
        .wait_for("Save as")
        .send("\x15in.yaml\r")
        .wait_for("exists already");
    pty.send("n").wait_for("another name").send("\r").wait_for("saved `web.yaml`");
    assert_eq!(folder.read("web.yaml"), sound_pod());
    pty.send("i# mine\r").wait_for("# mine").signal("TERM").wait_for("your unsaved edits are in");
    let mut names =
        fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert!(folder.read(&names.find(|name| name.ends_with(".unsaved")).unwrap()).starts_with("# mine"));
}

#[test]
fn a_write_that_fails_keeps_the_old_file_and_the_edits() {
    let folder = Folder::with(&[("pod.yaml", &sound_pod())]);
    let mut pty = Pty::run(&folder, "trap '' XFSZ; ulimit -f 0; exec kubescry pod.yaml");
    pty.wait_for("no problems").send("i# mine\r").send(SAVE).wait_for("Cannot save `pod.yaml`");
    pty.send(ESC).wait_for("Esc done").wait_for("pod.yaml · unsaved").wait_for("# mine");
    assert_eq!(folder.read("pod.yaml"), sound_pod());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

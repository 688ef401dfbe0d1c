//! Attaching images in the panel.

use serde_json::{Value, json};

use crate::support::*;

const CTRL_V: &str = "\x16";

fn attached(home: &Home) -> Vec<Vec<u8>> {
    let result: Value = serde_json::from_str(&home.result()).unwrap();
    let copies = result["answers"][0]["attachments"].as_array().unwrap();
    copies.iter().map(|it| std::fs::read(it.as_str().unwrap()).unwrap()).collect()
}

#[test]
fn images_are_attached_by_typed_pasted_and_dropped_paths() {
    let home = Home::new();
    home.write("notes.png", "not an image");
    home.write("~/typed.gif", IMAGE);
    let shot = home.write("Screen shot 9.41\u{202f}AM.gif", IMAGE).display().to_string();
    let link = home.write("é 2.gif", IMAGE).display().to_string().replace(' ', "%20");
    let mut terminal = home.ask(&json!({"question": "Shot?", "type": "image"}), "--json");
    terminal.armed("Shot?").send("\r").sees("No image is attached");
    terminal.send("notes.png\r").sees("notes.png is not a PNG, JPEG, GIF or WebP image");
    home.write("cut.gif", &IMAGE[..IMAGE.len() - 3]);
    terminal.send("\x15cut.gif ~/typed.gif gone.gif\r").sees("✓ typed.gif");
    terminal.sees("cut.gif is cut off").sees("gone.gif\".").send("\x15");
    let dropped = shot.replace('\u{202f}', " ").replace(' ', "\\ ");
    terminal
        .send(&format!("\x1b[200~{dropped} 'file://{link}' \x1b[201~"))
        .sees("✓ é-2.gif")
        .send("\r");
    assert_eq!(terminal.ends(), 0);
    assert_eq!(attached(&home), [IMAGE; 3]);
}

#[test]
fn the_clipboards_image_is_attached_and_the_answer_waits_for_it() {
    let script = r#"case "$*" in
        *TARGETS) cat "$HOME/types" ;;
        *) until [ -e "$HOME/shot" ]; do sleep 0.05; done; cat "$HOME/shot" ;;
    esac"#;
    let home = Home::new().with("DISPLAY", ":77").with_fake_program("xclip", script);
    home.write("~/types", "UTF8_STRING\n");
    let mut terminal = home.ask(&colour(), "--ui terminal --json");
    terminal.armed("Which colour?").send(CTRL_V).sees("There is no image on the clipboard");
    home.write("~/types", "TARGETS\nimage/gif\n");
    terminal.send(DOWN).send(CTRL_V).send("\r").sees("Nothing is sent before the image is in");
    std::fs::rename(home.write("~/whole", IMAGE), home.path("~/shot")).unwrap();
    terminal.sees("The image is attached").send("1\r");
    assert_eq!((terminal.ends(), attached(&home)), (0, vec![IMAGE.to_vec()]));
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_clipboard_the_panel_says_why() {
    let cases = [
        (Home::new(), "There is no display"),
        (Home::new().with("SSH_TTY", "/dev/pts/9"), "cannot be read over SSH"),
    ];
    for (home, why) in cases {
        let mut terminal = home.ask(&colour(), "");
        terminal.armed("Which colour?").send(CTRL_V).sees(why).send("\r");
        assert_eq!((terminal.ends(), home.result().as_str()), (0, "Which colour?: Green"));
    }
}

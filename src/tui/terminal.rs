//! The loop on a real terminal, which it leaves as it found it however it ends.

use std::backtrace::Backtrace;
use std::io::{self, BufWriter, Stdout, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::Print;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::event::Message;
use super::{App, Effect, Event, Post, input, theme};

#[derive(Clone, Copy)]
pub struct Options {
    pub has_color: bool,
    pub has_mouse: bool,
}

/// Buttons and the wheel only. Crossterm's command also asks for every movement, which would wake us.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

/// The exit code that Rust gives a panic.
const PANICKED: u8 = 101;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal while the explorer has it.
struct Screen(Terminal<CrosstermBackend<BufWriter<Stdout>>>);

impl Screen {
    fn take(options: Options) -> io::Result<Self> {
        const WHOLE_FRAME: usize = 64 * 1024;
        terminal::enable_raw_mode()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        let mut out = BufWriter::with_capacity(WHOLE_FRAME, io::stdout());
        let mouse = if options.has_mouse { MOUSE_ON } else { "" };
        let clear = terminal::Clear(terminal::ClearType::All);
        queue!(out, EnterAlternateScreen, clear, EnableBracketedPaste, Print(mouse))?;
        Ok(Self(Terminal::new(CrosstermBackend::new(out))?))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Left hidden, ratatui would show it later and print a complaint if the terminal has gone.
        let _ = self.0.show_cursor();
        restore();
    }
}

fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            io::stdout(),
            Print(MOUSE_OFF),
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

/// Has a panic on any thread end the loop, and gives the reports of those on other threads. They wait for
/// the ordinary screen, which only the loop's thread can go back to without a frame being drawn over it.
fn end_on_panic(messages: Sender<Message>) -> Receiver<String> {
    let (report, loop_thread) = (std::panic::take_hook(), std::thread::current().id());
    let (sender, reports) = channel();
    std::panic::set_hook(Box::new(move |panic| {
        let is_put_off = std::thread::current().id() != loop_thread
            && sender.send(format!("{panic}\n{}", Backtrace::capture())).is_ok()
            && messages.send(Message::Panicked).is_ok();
        if !is_put_off {
            restore();
            report(panic);
        }
    }));
    reports
}

/// Runs the explorer until it is quit, or a signal or a panic ends it.
pub fn run(app: App, options: Options) -> io::Result<ExitCode> {
    let (sender, messages) = channel();
    let panics = end_on_panic(sender.clone());
    signals::forward(sender.clone())?;
    crossterm::style::force_color_output(true);
    let screen = Some(Screen::take(options).inspect_err(|_| restore())?);
    let ask_for_input = input::spawn_reader(sender.clone());
    let mut session = Session { app, screen, options, post: Post(sender), messages, ask_for_input };
    // All that is asked of the state after a panic is its text, which is only ever replaced whole.
    let outcome = catch_unwind(AssertUnwindSafe(|| session.run())).unwrap_or(Ok(PANICKED.into()));
    session.screen = None;
    restore();
    let is_quit = outcome.as_ref().is_ok_and(|&code| code == ExitCode::SUCCESS);
    let rescued = (!is_quit).then(|| session.app.rescue_unsaved()).flatten();
    for words in panics.try_iter().chain(rescued) {
        // The terminal may have gone.
        let _ = writeln!(io::stderr(), "kubescry: {words}");
    }
    outcome
}

struct Session {
    app: App,
    /// `None` while another program has the terminal.
    screen: Option<Screen>,
    options: Options,
    post: Post,
    messages: Receiver<Message>,
    ask_for_input: Sender<()>,
}

impl Session {
    fn run(&mut self) -> io::Result<ExitCode> {
        let (mut owes_request, mut has_more_input) = (true, false);
        let mut next = Some(Message::Resized);
        loop {
            // What is waiting, such as the answer of an I/O job, comes before the next frame and key.
            while let Some(message) = next.take().or_else(|| self.messages.try_recv().ok()) {
                if let Message::Input { has_more, .. } = message {
                    (owes_request, has_more_input) = (true, has_more);
                }
                if let Some(code) = self.handle(message)? {
                    return Ok(code);
                }
            }
            if !has_more_input {
                self.draw()?;
            }
            if std::mem::take(&mut owes_request) {
                let _ = self.ask_for_input.send(());
            }
            next = self.messages.recv().ok();
        }
    }

    /// Gives the exit code when it is time to end.
    fn handle(&mut self, message: Message) -> io::Result<Option<ExitCode>> {
        const SIGNALLED: u8 = 128;
        let effects = match message {
            Message::Event(event) | Message::Input { event: Some(event), .. } => self.app.update(event),
            Message::Input { event: None, .. } => Vec::new(),
            Message::InputFailed(error) => return Err(error),
            Message::Resized => {
                let (width, height) = terminal::size()?;
                self.app.update(Event::Resize(width, height))
            }
            Message::Suspend => return self.without_screen(signals::stop).map(|()| None),
            Message::Panicked => return Ok(Some(PANICKED.into())),
            Message::Signal(signal) => return Ok(Some(SIGNALLED.saturating_add(signal as u8).into())),
        };
        for effect in effects {
            let post = self.post.clone();
            match effect {
                Effect::Quit => return Ok(Some(ExitCode::SUCCESS)),
                Effect::Suspend if signals::can_stop() => self.without_screen(signals::stop_job)?,
                Effect::Suspend => self.app.say("there is no shell to suspend to; `q` quits"),
                Effect::Copy(text) => execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?,
                Effect::Io(job) => job(post),
                Effect::Background(job) => drop(std::thread::spawn(move || job(post))),
                Effect::HandOver(job) => self.without_screen(|| signals::leave_to_child(|| job(post)))?,
            }
        }
        Ok(None)
    }

    fn without_screen(&mut self, work: impl FnOnce()) -> io::Result<()> {
        self.screen = None;
        work();
        self.screen = Some(Screen::take(self.options)?);
        let _ = self.post.0.send(Message::Resized);
        Ok(())
    }

    fn draw(&mut self) -> io::Result<()> {
        let Some(Screen(terminal)) = &mut self.screen else { return Ok(()) };
        terminal.draw(|frame| {
            if let Some(cursor) = self.app.draw(frame.buffer_mut()) {
                frame.set_cursor_position(cursor);
            }
            if !self.options.has_color {
                theme::remove_color(frame.buffer_mut());
            }
        })?;
        terminal.backend_mut().flush()
    }
}

#[cfg(unix)]
mod signals {
    use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ};
    use signal_hook::iterator::Signals;

    use super::{AtomicBool, Message, Ordering, Sender, io};

    static HAS_CHILD: AtomicBool = AtomicBool::new(false);

    pub fn forward(messages: Sender<Message>) -> io::Result<()> {
        let mut signals = Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGWINCH, SIGXFSZ])?;
        std::thread::spawn(move || {
            for signal in &mut signals {
                match (HAS_CHILD.load(Ordering::SeqCst), signal) {
                    // The keyboard's signals reach us with the child, for which they are meant.
                    (true, SIGINT | SIGQUIT) => {}
                    (true, SIGTSTP) => stop(),
                    (false, SIGTSTP) => drop(messages.send(Message::Suspend)),
                    // Crossterm listens for this too, but only from its first read, after the first frame.
                    (_, SIGWINCH) => drop(messages.send(Message::Resized)),
                    // Caught, a limit on file size fails the save instead of killing us in it.
                    (_, SIGXFSZ) => {}
                    _ => drop(messages.send(Message::Signal(signal))),
                }
            }
        });
        Ok(())
    }

    pub fn leave_to_child(work: impl FnOnce()) {
        HAS_CHILD.store(true, Ordering::SeqCst);
        work();
        HAS_CHILD.store(false, Ordering::SeqCst);
    }

    /// A shell with job control gives each job a group of its own. Without one, as under `ssh -t host
    /// kubescry`, nothing would ever continue us.
    pub fn can_stop() -> bool {
        getsid(None).is_ok_and(|session| session != getpgrp())
    }

    /// Returns when the shell continues the process.
    pub fn stop() {
        if can_stop() {
            let _ = signal_hook::low_level::raise(SIGSTOP);
        }
    }

    /// [`stop`] for the whole job, as the terminal would: the shell goes on waiting while any part of a
    /// pipeline, or a script around us, still runs.
    pub fn stop_job() {
        let _ = kill_current_process_group(Signal::STOP);
    }
}

#[cfg(not(unix))]
mod signals {
    use super::{Message, Sender, io};

    pub fn forward(_: Sender<Message>) -> io::Result<()> {
        Ok(())
    }

    pub fn leave_to_child(work: impl FnOnce()) {
        work();
    }

    pub fn can_stop() -> bool {
        false
    }

    pub fn stop() {}

    pub fn stop_job() {}
}

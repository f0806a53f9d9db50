//! The loop without a terminal, for tests and benchmarks.

use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::event::{Job, Message};
use super::{App, Effect, Event, Key, Post, canvas};

pub struct Headless {
    pub app: App,
    pub buffer: Buffer,
    /// What was last copied.
    pub clipboard: String,
    pub has_quit: bool,
    post: Post,
    messages: Receiver<Message>,
    jobs: Vec<JoinHandle<()>>,
}

impl Headless {
    pub fn new(app: App, width: u16, height: u16) -> Self {
        let (sender, messages) = channel();
        let mut headless = Self {
            app,
            buffer: Buffer::default(),
            clipboard: String::new(),
            has_quit: false,
            post: Post(sender),
            messages,
            jobs: Vec::new(),
        };
        headless.send(Event::Resize(width, height));
        headless
    }

    /// One turn of the loop: the event, what jobs have posted by now, and a frame.
    pub fn send(&mut self, event: Event) {
        if let Event::Resize(width, height) = event {
            self.buffer.resize(Rect::new(0, 0, width, height));
        }
        self.update(event);
        self.finish_turn();
    }

    /// Presses keys given by name and apart, as in `"Tab j j Ctrl-d"`, letting jobs end after each.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for name in keys.split_whitespace() {
            self.send(Event::Key(Key(name.into())));
            self.wait_for_jobs();
        }
        self
    }

    /// Presses the key of each character, then lets jobs end.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        text.chars().for_each(|character| self.send(Event::Key(Key::typing(character))));
        self.wait_for_jobs()
    }

    pub fn wait_for_jobs(&mut self) -> &mut Self {
        while let Some(job) = self.jobs.pop() {
            if let Err(panic) = job.join() {
                std::panic::resume_unwind(panic);
            }
            self.finish_turn();
        }
        self
    }

    /// Runs one job and its answers, and gives the effects of those without starting them.
    pub fn answer(&mut self, job: Job) -> Vec<Effect> {
        let (sender, answers) = channel();
        job(Post(sender));
        let update =
            |message| if let Message::Event(event) = message { self.app.update(event) } else { Vec::new() };
        answers.try_iter().flat_map(update).collect()
    }

    /// The frame as text, with no spaces at the ends of its rows.
    pub fn screen(&self) -> String {
        let row = |cells: &[ratatui::buffer::Cell]| {
            let (mut text, mut column) = (String::new(), 0);
            while let Some(cell) = cells.get(column) {
                text.push_str(cell.symbol());
                column += canvas::width(cell.symbol()).max(1);
            }
            text.trim_end().to_owned()
        };
        let rows = self.buffer.content.chunks(usize::from(self.buffer.area.width).max(1));
        rows.map(row).collect::<Vec<_>>().join("\n")
    }

    fn finish_turn(&mut self) {
        while let Ok(Message::Event(event)) = self.messages.try_recv() {
            self.update(event);
        }
        self.buffer.reset();
        self.app.draw(&mut self.buffer);
    }

    fn update(&mut self, event: Event) {
        for effect in self.app.update(event) {
            let post = self.post.clone();
            match effect {
                Effect::Quit => self.has_quit = true,
                Effect::Suspend => {}
                Effect::Copy(text) => self.clipboard = text,
                Effect::Io(job) | Effect::HandOver(job) => job(post),
                Effect::Background(job) => self.jobs.push(std::thread::spawn(move || job(post))),
            }
        }
    }
}

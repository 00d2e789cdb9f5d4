//! Keys from standard input. A Unix terminal gives them at once, and any other after Enter.

use std::io::{self, Read};

/// Dropping it gives the terminal its settings back.
pub(super) struct Keys {
    #[cfg(unix)]
    original: Option<rustix::termios::Termios>,
}

impl Keys {
    pub(super) fn listen(on_key: impl Fn(u8) + Send + 'static) -> Self {
        let keys = Self {
            #[cfg(unix)]
            original: unbuffer(),
        };
        std::thread::spawn(move || {
            io::stdin().lock().bytes().map_while(Result::ok).for_each(on_key)
        });
        keys
    }
}

/// Ctrl-C still sends its signal.
#[cfg(unix)]
fn unbuffer() -> Option<rustix::termios::Termios> {
    use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};
    let original = tcgetattr(io::stdin()).ok()?;
    let mut settings = original.clone();
    settings.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
    settings.special_codes[SpecialCodeIndex::VMIN] = 1;
    tcsetattr(io::stdin(), OptionalActions::Now, &settings).ok().map(|()| original)
}

#[cfg(unix)]
impl Drop for Keys {
    fn drop(&mut self) {
        if let Some(original) = &self.original {
            _ = rustix::termios::tcsetattr(
                io::stdin(),
                rustix::termios::OptionalActions::Now,
                original,
            );
        }
    }
}

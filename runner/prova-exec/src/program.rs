//! A linked image together with the files that it came from.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cadencia_vm::{FailureKind, Image, Site, Stack};
use cap_std::fs::Dir;
use prova_messages::{Lang, Message};

use crate::visible::shortened;
use crate::{Failure, Frame, SourceFile, Span, assertion};

pub struct Program {
    image: Arc<Image>,
    root: PathBuf,
    /// By file id.
    sources: Vec<Arc<SourceFile>>,
    folder: OnceLock<Arc<Dir>>,
}

impl Program {
    /// `source` gives each of the image's files that is not the library's.
    pub fn new(
        image: Arc<Image>,
        root: &Path,
        source: impl Fn(&cadencia_vm::SourceFile) -> Arc<SourceFile>,
    ) -> Self {
        let sources = image.files().map(|(_, file)| match file.is_library {
            false => source(file),
            true => {
                let path = Path::new(&*file.path).into();
                Arc::new(SourceFile::new(path, file.path.clone(), file.text.clone()))
            }
        });
        Self { sources: sources.collect(), image, root: root.to_owned(), folder: OnceLock::new() }
    }

    pub fn image(&self) -> &Arc<Image> {
        &self.image
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        Some(Span { source: self.sources.get(site.file.0 as usize)?.clone(), range: site.range })
    }

    /// A failed assertion or an uncaught error, as reports show it.
    pub fn describe(&self, failure: &cadencia_vm::Failure, lang: Lang) -> Failure {
        match &failure.kind {
            FailureKind::Error(error) => Failure {
                code: Some(error.code.clone()),
                ..self.failure_at(&failure.stack, &error.message, lang)
            },
            FailureKind::Assertion { assertion, message } => self.assertion_at(
                &failure.stack,
                assertion::describe(assertion, lang),
                message,
                lang,
            ),
        }
    }

    pub(crate) fn assertion_at(
        &self,
        stack: &Stack,
        description: assertion::Description,
        own_message: &str,
        lang: Lang,
    ) -> Failure {
        description.into_failure(
            self.failure_at(stack, &Message::verbatim(""), lang),
            own_message,
            lang,
        )
    }

    /// A failure that says `message` at the innermost frame of `stack`.
    pub fn failure_at(&self, stack: &Stack, message: &Message, lang: Lang) -> Failure {
        let frames = stack.frames.iter().filter_map(|frame| {
            let function = self.image.function_name(frame.function).to_owned();
            Some(Frame { function, location: self.span(frame.site)?.into() })
        });
        let frames: Vec<Frame> = frames.collect();
        Failure {
            location: frames.first().map(|frame| frame.location.clone()),
            stack: frames,
            omitted_frames: Some(stack.omitted).filter(|&omitted| omitted > 0),
            ..Failure::saying(shortened(message.get(lang), assertion::LONGEST_VALUE))
        }
    }

    pub(crate) fn folder(&self) -> io::Result<Arc<Dir>> {
        if let Some(folder) = self.folder.get() {
            return Ok(folder.clone());
        }
        let folder = Dir::open_ambient_dir(&self.root, cap_std::ambient_authority())?;
        Ok(self.folder.get_or_init(|| Arc::new(folder)).clone())
    }
}

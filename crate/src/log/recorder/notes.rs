//! Says what a log cannot tell. Which flags would help is for its language to say.

use super::Recorder;
use crate::language::log::Lack;
use crate::log::LogNote;

impl Recorder {
    pub(super) fn note_lack(&mut self, line: usize, lack: Lack) {
        let fact = match lack {
            Lack::Start => "the log starts after its first pass, so what that did is unknown",
            Lack::End => "the log ends before its last pass, so what that did is unknown",
            Lack::Passes => {
                "the log has so few passes that others may have run between them, so a change may \
                 be theirs"
            }
            Lack::Order => {
                "dumps are mixed up here, as when several threads print at once, so some changes \
                 may be lost or misplaced"
            }
        };
        match self.owner.and_then(|language| language.log.remedy(lack)) {
            Some(remedy) => self.note(line, &format!("{fact}; {remedy}")),
            None => self.note(line, fact),
        }
    }

    /// Each message is given once.
    pub(super) fn note(&mut self, line: usize, message: &str) {
        if self.log.notes.iter().all(|note| note.message != message) {
            self.log.notes.push(LogNote { line, message: message.into() });
        }
    }
}

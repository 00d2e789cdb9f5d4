//! What loading a project, selecting cases and writing files can say.

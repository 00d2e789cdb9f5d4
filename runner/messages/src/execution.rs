//! What a run says about its cases.

//! Picks the tools that suit a task.

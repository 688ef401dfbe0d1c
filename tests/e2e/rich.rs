//! rich

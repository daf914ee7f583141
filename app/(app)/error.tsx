"use client";

// A second boundary, inside the frame, so that a page that fails leaves the navigation standing.
export { default } from "../error";

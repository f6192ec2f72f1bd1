"""Support for C, which C++ and Objective-C build on."""

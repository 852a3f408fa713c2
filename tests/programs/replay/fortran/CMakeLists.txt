cmake_minimum_required(VERSION 3.16)
project(replay Fortran)
add_executable(app main.F90 middle.f90 base.f90 old.f)
